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
        .executableTarget(
            name: "debounced", dependencies: ["GuardCore", "CEvdev", "CUdev", "CYaml"], swiftSettings: fast),
        .testTarget(name: "GuardCoreTests", dependencies: ["GuardCore"]),
        .testTarget(name: "DebouncedTests", dependencies: ["debounced", "GuardCore"]),
    ]
)
