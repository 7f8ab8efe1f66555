PREFIX ?= /usr/local
DESTDIR ?=
SWIFT_FLAGS ?=
DIST ?= dist
FUZZ_SECONDS ?= 600
# For soak, bench and test-arm64; the default is all.
PARTS ?=
NATIVE := $(shell dpkg --print-architecture 2>/dev/null)
# For deb.
ARCH ?= $(NATIVE)

BINARY := .build/release/debounced
CROSS_BINARY := .build/arm64/debounced
PACKAGED := $(or $(DEBOUNCED_BINARY),$(if $(filter arm64,$(filter-out $(NATIVE),$(ARCH))),$(CROSS_BINARY),$(BINARY)))
# Tests take the debug build, which is quick to make. CI gives them the release build, with TESTED=release.
TESTED ?= debug
TEST_BUILD := $(if $(filter release,$(TESTED)),$(BINARY),debug)
TEST_BINARY := .build/$(TESTED)/debounced
WITH_BINARY := DEBOUNCED_BINARY='$(BINARY)'
# A module may import only what Package.swift gives it.
CHECK_IMPORTS := --explicit-target-dependency-import-check error
# Packed relocations, and only the used part of the C++ library, save 2 MB of resident memory.
LINK_SMALL := --static-swift-stdlib -Xlinker -zpack-relative-relocs
# Link-time optimisation inlines across the modules.
LINK_FAST := --experimental-lto-mode full

.PHONY: build run test test-swift test-scenarios test-binary test-guest test-install test-desktop test-chromium test-cage
.PHONY: test-boots lint fuzz sanitize soak bench deb install uninstall test-takeover test-arm64 test-home-assistant
.PHONY: test-kiosk test-toolkits test-service generate debug
.NOTPARALLEL:

build: $(BINARY)

# A file target, so that `sudo make install` needs no Swift once it is up to date.
# Folders are listed too: removing a source file changes only its folder.
$(BINARY): Package.swift $(shell find Sources clients/swift)
	@scripts/install-packages build
	@mkdir -p .build/static-c++ && ln -sf "$$(g++ -print-file-name=libstdc++.a)" .build/static-c++/
	swift build -c release $(LINK_SMALL) -Xswiftc -L.build/static-c++ $(LINK_FAST) \
		--product debounced $(CHECK_IMPORTS) $(SWIFT_FLAGS)
	@touch $@

$(CROSS_BINARY): Package.swift packaging/older-glibc.c scripts/cross-build $(shell find Sources clients/swift)
	@scripts/install-packages cross
	scripts/cross-build $(@D) $(LINK_SMALL) $(LINK_FAST) $(SWIFT_FLAGS)

debug:
	@scripts/install-packages build
	swift build --product debounced $(CHECK_IMPORTS) $(SWIFT_FLAGS)

generate: $(TEST_BUILD)
	scripts/generate $(TEST_BINARY)

run: $(BINARY)
	@scripts/run $(BINARY)

test: test-swift test-scenarios test-binary test-kiosk test-guest test-service test-takeover test-install test-boots test-chromium

test-swift:
	@scripts/install-packages build
	swift test $(CHECK_IMPORTS) $(SWIFT_FLAGS)

test-scenarios: $(TEST_BUILD)
	@scripts/install-packages test
	/usr/bin/python3 Tests/tools/run-cases $(TEST_BINARY)

test-binary: $(TEST_BUILD)
	@scripts/install-packages test deb
	DEBOUNCED_BINARY='$(TEST_BINARY)' /usr/bin/python3 -m pytest -n 3 Tests/Binary

test-kiosk: $(TEST_BUILD)
	@scripts/install-packages test kiosk
	/usr/bin/python3 Tests/tools/run-customers $(TEST_BINARY) --tries 3
	/usr/bin/python3 Tests/tools/run-customers $(TEST_BINARY) --tries 3 --app Tests/Kiosk/tickets
	DEBOUNCED_BINARY='$(TEST_BINARY)' Tests/tools/in-desktop /usr/bin/python3 -m pytest Tests/Kiosk

test-toolkits: $(TEST_BUILD)
	@scripts/install-packages test kiosk toolkits
	APPS='firefox gtk qt' DEBOUNCED_BINARY='$(TEST_BINARY)' Tests/tools/in-desktop /usr/bin/python3 -m pytest Tests/Kiosk

test-guest: $(BINARY)
	@scripts/install-packages test guest
	$(WITH_BINARY) scripts/test-guest devices

test-boots: $(BINARY)
	@scripts/install-packages test guest
	$(WITH_BINARY) /usr/bin/python3 -m pytest Tests/Boots

test-service: $(BINARY)
	@scripts/install-packages test guest
	$(WITH_BINARY) scripts/test-guest service

test-takeover: $(BINARY)
	@scripts/install-packages test guest
	$(WITH_BINARY) scripts/test-guest takeover

test-install: $(BINARY)
	@scripts/install-packages test deb guest
	$(WITH_BINARY) scripts/test-guest install

test-desktop: test-chromium test-cage test-toolkits

test-chromium: $(BINARY)
	@scripts/install-packages test deb guest xorg
	$(WITH_BINARY) scripts/test-desktop chromium
	$(WITH_BINARY) scripts/test-guest kiosk

test-cage: $(BINARY)
	@scripts/install-packages test guest cage
	$(WITH_BINARY) scripts/test-desktop cage

test-arm64: $(CROSS_BINARY)
	@scripts/install-packages test deb cross guest arm64
	scripts/test-arm64 "$$(scripts/build-deb $(CROSS_BINARY) '$(DIST)' arm64)" $(PARTS)

test-home-assistant: $(BINARY)
	@scripts/install-packages test
	$(WITH_BINARY) scripts/test-home-assistant

lint:
	@scripts/install-packages lint
	scripts/lint

fuzz:
	@scripts/install-packages build
	scripts/fuzz $(FUZZ_SECONDS)

sanitize:
	@scripts/install-packages build test
	scripts/sanitize

soak: $(BINARY)
	@scripts/install-packages test guest
	$(WITH_BINARY) scripts/soak $(PARTS)

bench: $(BINARY)
	@scripts/install-packages guest kiosk bench
	$(WITH_BINARY) bench/run $(PARTS)

# With DEBOUNCED_BINARY, it packages that program and builds none.
deb: $(if $(DEBOUNCED_BINARY),,$(PACKAGED))
	@scripts/install-packages deb $(if $(filter-out $(NATIVE),$(ARCH)),cross)
	@scripts/build-deb '$(PACKAGED)' '$(DIST)' '$(ARCH)'

install: $(BINARY)
	@PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' scripts/install $(BINARY)

uninstall:
	@PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' scripts/uninstall
