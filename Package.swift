// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "debounced",
    products: [.executable(name: "debounced", targets: ["debounced"])],
    targets: [
        .target(name: "GuardCore"),
        .systemLibrary(name: "CEvdev", pkgConfig: "libevdev", providers: [.apt(["libevdev-dev"])]),
        .systemLibrary(name: "CUdev", pkgConfig: "libudev", providers: [.apt(["libudev-dev"])]),
        .systemLibrary(name: "CYaml", pkgConfig: "yaml-0.1", providers: [.apt(["libyaml-dev"])]),
        .executableTarget(name: "debounced", dependencies: ["GuardCore", "CEvdev", "CUdev", "CYaml"]),
        .testTarget(name: "GuardCoreTests", dependencies: ["GuardCore"]),
        .testTarget(name: "DebouncedTests", dependencies: ["debounced", "GuardCore"]),
    ]
)
