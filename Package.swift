// swift-tools-version: 6.0
import PackageDescription

// Exclusivity checks are two fifths of the work of a press, so the engine drops them. Debug builds keep them. So do
// older compilers: without them, Swift 6.0 frees a class's noncopyable `Buffer` after each change to it.
#if compiler(>=6.3)
    let fast: [SwiftSetting] = [.unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))]
#else
    let fast: [SwiftSetting] = []
#endif
// A press crosses all modules of the engine. The compiler inlines across them only what is `public`, so the lower
// three use that, though no product exports them. Swift 6.0 crashes if it inlines a key path to a property that is
// not public, so those modules write a closure there.
let inlined: [SwiftSetting] = fast + [.unsafeFlags(["-cross-module-optimization"], .when(configuration: .release))]

func engine(_ name: String, imports: [String]) -> Target {
    .target(
        name: name, dependencies: imports.map { .target(name: $0) }, path: "Sources/GuardCore/\(name)",
        swiftSettings: inlined)
}

func program(_ name: String, imports: [String]) -> Target {
    .target(
        name: name, dependencies: imports.map { .target(name: $0) }, path: "Sources/debounced/\(name)")
}

let package = Package(
    name: "debounced",
    products: [
        .executable(name: "debounced", targets: ["debounced"]),
        .library(name: "DebouncedClient", targets: ["DebouncedClient"]),
    ],
    targets: [
        .systemLibrary(name: "CEvdev", pkgConfig: "libevdev", providers: [.apt(["libevdev-dev"])]),
        .systemLibrary(name: "CUdev", pkgConfig: "libudev", providers: [.apt(["libudev-dev"])]),
        .systemLibrary(name: "CSystemd", pkgConfig: "libsystemd", providers: [.apt(["libsystemd-dev"])]),
        .systemLibrary(name: "CYaml", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"])]),
        .systemLibrary(name: "CSQLite", pkgConfig: "sqlite3", providers: [.apt(["libsqlite3-dev"])]),
        .systemLibrary(name: "CXKB", pkgConfig: "xkbcommon", providers: [.apt(["libxkbcommon-dev"])]),
        engine("GuardModel", imports: []),
        engine("GuardInput", imports: ["GuardModel"]),
        engine("GuardRules", imports: ["GuardModel"]),
        engine("GuardCore", imports: ["GuardInput", "GuardRules"]),
        program("Support", imports: ["GuardModel", "CEvdev"]),
        program("Formats", imports: ["Support", "GuardInput", "CYaml", "CXKB"]),
        program("Host", imports: ["Formats", "GuardCore", "CUdev", "CSystemd", "CSQLite"]),
        program("Daemon", imports: ["Host"]),
        .target(name: "DebouncedClient", dependencies: ["Formats"], path: "clients/swift/DebouncedClient"),
        .executableTarget(name: "pay-example", dependencies: ["DebouncedClient"], path: "examples/swift"),
        .executableTarget(
            name: "debounced", dependencies: ["Daemon", "DebouncedClient"], path: "Sources/debounced/Program"),
        .testTarget(name: "GuardCoreTests", dependencies: ["GuardCore"]),
        .testTarget(name: "DebouncedTests", dependencies: ["debounced"]),
    ]
)
