// swift-tools-version: 6.0
import PackageDescription

// These checks are two fifths of the work of a press. Debug builds, and so the tests, keep them.
let fast: [SwiftSetting] = [.unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))]

let package = Package(
    name: "debounced",
    products: [.executable(name: "debounced", targets: ["debounced"])],
    targets: [
        .target(name: "GuardCore", swiftSettings: fast),
        .systemLibrary(name: "CEvdev", pkgConfig: "libevdev", providers: [.apt(["libevdev-dev"])]),
        .systemLibrary(name: "CUdev", pkgConfig: "libudev", providers: [.apt(["libudev-dev"])]),
        .systemLibrary(name: "CYaml", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"])]),
        .target(
            name: "Support", dependencies: ["GuardCore", "CEvdev"],
            path: "Sources/debounced/Support", swiftSettings: fast),
        .target(
            name: "Formats", dependencies: ["GuardCore", "Support", "CEvdev", "CYaml"],
            path: "Sources/debounced/Formats", swiftSettings: fast),
        .target(
            name: "Host", dependencies: ["GuardCore", "Support", "Formats", "CEvdev", "CUdev"],
            path: "Sources/debounced/Host", swiftSettings: fast),
        .target(
            name: "Daemon", dependencies: ["GuardCore", "Support", "Formats", "Host", "CEvdev"],
            path: "Sources/debounced/Daemon", swiftSettings: fast),
        .executableTarget(
            name: "debounced", dependencies: ["GuardCore", "Support", "Formats", "Host", "Daemon", "CEvdev"],
            path: "Sources/debounced/Program", swiftSettings: fast),
        .testTarget(name: "GuardCoreTests", dependencies: ["GuardCore"]),
        .testTarget(name: "DebouncedTests", dependencies: ["GuardCore", "Support", "Formats", "Daemon", "debounced"]),
    ]
)
