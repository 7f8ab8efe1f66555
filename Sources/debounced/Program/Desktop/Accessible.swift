import Host

/// One object of an app's accessibility tree, and the calls that ask about it.
///
/// There is no call to `Text`, `EditableText` or `Value` here, since some toolkits answer those with a password.
struct Accessible: Hashable {
    /// These are numbers from `atspi-constants.h`.
    enum State: Int {
        case active = 1
        case busy = 3
        case defunct = 6
        case modal = 16
        case sensitive = 24
        case showing = 25
    }

    enum Role {
        static let canvas: Int64 = 6
        static let passwordText: Int64 = 40
        static let section: Int64 = 85
        static let documentWeb: Int64 = 95
        /// The configuration names the controls so. A slider is left out, since each of its places is another.
        static let controls: [Int64: String] = [
            43: "button", 62: "button", 129: "button", 88: "link", 7: "check box", 130: "check box", 44: "radio button",
            11: "combo box", 37: "tab", 35: "menu item", 8: "menu item", 45: "menu item", 52: "spin button",
            79: "entry", passwordText: "entry",
        ]
        static let texts: [Int64: String] = [
            116: "text", 29: "text", 2: "text", 54: "text", 101: "text", 83: "heading", 27: "image", 26: "image",
        ]
        static let dialogs: Set<Int64> = [2, 16]
    }

    static let desktop: Accessible = Accessible(app: "org.a11y.atspi.Registry", path: "/org/a11y/atspi/accessible/root")
    private static let screenCoordinates: Bus.Argument = .uint32(0)

    let app: String
    let path: String

    var children: Bus.Call { call("Accessible", "GetChildren") }
    var parent: Bus.Call { property("Parent") }
    var name: Bus.Call { property("Name") }
    var accessibleID: Bus.Call { property("AccessibleId") }
    var role: Bus.Call { call("Accessible", "GetRole") }
    var states: Bus.Call { call("Accessible", "GetState") }
    var attributes: Bus.Call { call("Accessible", "GetAttributes") }
    var extents: Bus.Call { call("Component", "GetExtents", Accessible.screenCoordinates) }
    var firstAction: Bus.Call { call("Action", "GetName", .int32(0)) }

    func hit(_ pixel: SIMD2<Double>) -> Bus.Call {
        call(
            "Component", "GetAccessibleAtPoint", .int32(Int32(pixel.x)), .int32(Int32(pixel.y)),
            Accessible.screenCoordinates)
    }

    /// It finds the descendants that are showing and have one of the roles. A count of zero is all.
    func showing(_ roles: [Int64], count: Int32 = 0) -> Bus.Call {
        func bits(_ numbers: [Int64], words: Int) -> Bus.Argument {
            var set = [Int32](repeating: 0, count: words)
            for number in numbers { set[Int(number / 32)] |= 1 << Int32(number % 32) }
            return .container("a", signature: "i", set.map(Bus.Argument.int32))
        }
        let all = Bus.Argument.int32(1)
        let any = Bus.Argument.int32(2)
        let rule: [Bus.Argument] = [
            bits([Int64(State.showing.rawValue)], words: 2), all, .container("a", signature: "{ss}", []), all,
            bits(roles, words: 5), any, .container("a", signature: "s", []), all, .bool(false),
        ]
        return call(
            "Collection", "GetMatches", .container("r", signature: "aiia{ss}iaiiasib", rule), .uint32(1), .int32(count),
            .bool(true))
    }

    private func call(_ interface: String, _ member: String, _ arguments: Bus.Argument...) -> Bus.Call {
        Bus.Call(app, path, "org.a11y.atspi." + interface, member, arguments)
    }

    private func property(_ name: String) -> Bus.Call {
        Bus.Call(
            app, path, "org.freedesktop.DBus.Properties", "Get", [.text("org.a11y.atspi.Accessible"), .text(name)])
    }
}

/// A rectangle in an app's pixels.
struct Extents {
    let origin: SIMD2<Double>
    let size: SIMD2<Double>

    var end: SIMD2<Double> { origin + size }
    var area: Double { size.x * size.y }

    /// It is zero for a point inside.
    func distance(to pixel: SIMD2<Double>) -> Double {
        let outside = pointwiseMax(pointwiseMax(origin - pixel, pixel - end), .zero)
        return (outside * outside).sum().squareRoot()
    }
}

extension Bus.Value {
    var accessible: Accessible? {
        guard items.count == 2, let app = items[0].text, let path = items[1].text, !path.hasSuffix("/null") else {
            return nil
        }
        return Accessible(app: app, path: path)
    }

    var accessibles: [Accessible] { items.compactMap(\.accessible) }

    var extents: Extents? {
        let numbers = items.compactMap(\.number).map(Double.init)
        guard numbers.count == 4, numbers[2] > 0, numbers[3] > 0, numbers.allSatisfy({ abs($0) < 1e6 }) else {
            return nil
        }
        return Extents(origin: [numbers[0], numbers[1]], size: [numbers[2], numbers[3]])
    }

    func has(_ state: Accessible.State) -> Bool { (items.first?.number ?? 0) >> state.rawValue & 1 == 1 }

    func attribute(_ name: String) -> String? { items.first { $0.items.first?.text == name }?.items.last?.text }
}
