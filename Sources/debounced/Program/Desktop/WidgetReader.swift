import Formats
import GuardModel
import Host
import Support

/// Makes widgets of the objects in one window.
struct WidgetReader {
    struct Found {
        let object: Accessible
        let extents: Extents
        let widget: Widget
    }

    private static let clicks: Set<String> = ["click", "press", "activate", "toggle"]
    /// A box with a handler that holds more texts, or covers more of the screen, hands its taps on to what is in it.
    private static let mostTexts: Int = 6
    private static let largestBox: Double = 0.5
    private static let walkLimit: Int = 20_000

    let tree: AccessibilityTree
    let window: AccessibilityTree.Window

    /// Whatever may be a control, and with `withTexts` the texts too.
    func candidates(withTexts: Bool) throws(Bus.Silence) -> [Accessible] {
        // A browser gives a box with a handler any of these roles: section, panel, list item, table cell or image.
        let boxes: [Int64] = window.isWeb ? [Accessible.Role.section, 39, 32, 56, 27] : []
        let texts = withTexts ? Array(Accessible.Role.texts.keys) : []
        let roles = Array(Accessible.Role.controls.keys) + Accessible.Role.dialogs + boxes + texts
        guard let matches = try tree.ask([window.root.showing(roles)])[0] else { return try walk() }
        return matches.accessibles
    }

    /// It leaves out what is off the screen, and what is neither a control nor has words.
    func read(_ objects: [Accessible], withIDs: Bool = true) throws(Bus.Silence) -> [Found] {
        let facts = try tree.ask(objects) { [$0.role, $0.extents, $0.name, $0.states] }
        let shown = zip(objects, facts).filter { _, facts in
            facts[1]?.extents.map { window.area(of: $0).overlaps(window.area(of: window.extents)) } ?? false
        }
        let unsure = shown.filter { _, facts in
            facts[0]?.number.map {
                Accessible.Role.controls[$0] == nil && $0 != 116 && $0 != Accessible.Role.documentWeb
            } ?? false
        }.map(\.0)
        let actions = try tree.ask(unsure) { [$0.firstAction, $0.states] }
        tree.noteLoss(among: actions.map { $0[1] })
        let clickable = Set(
            zip(unsure, actions).filter {
                WidgetReader.clicks.contains($1[0]?.text?.lowercased() ?? "")
            }.map(\.0))
        let nameless = shown.filter { clickable.contains($0) && $1[2]?.text?.isEmpty != false }.map(\.0)
        let words = try texts(in: nameless)
        let found = shown.compactMap { describe($0, $1, isClickable: clickable.contains($0), texts: words[$0]) }
        // The words of a box are read last, and are empty if it has gone by then.
        tree.noteLoss(among: facts.map { $0[3] } + (try tree.ask(nameless) { [$0.states] }).map { $0[0] })
        guard withIDs else { return found }
        let ids = try tree.ask(found.map(\.object)) { [window.isWeb ? $0.attributes : $0.accessibleID, $0.states] }
        tree.noteLoss(among: ids.map { $0[1] })
        return zip(found, ids).map { one, answer in
            var widget = one.widget
            widget.id = (window.isWeb ? answer[0]?.attribute("id") : answer[0]?.text).flatMap { $0.isEmpty ? nil : $0 }
            return Found(object: one.object, extents: one.extents, widget: widget)
        }
    }

    /// The words inside each object, in their order. A list is cut off just past the limit.
    func texts(in objects: [Accessible]) throws(Bus.Silence) -> [Accessible: [String]] {
        let count = Int32(WidgetReader.mostTexts + 1)
        let inside = try tree.ask(objects) { [$0.showing([116, 29], count: count)] }.map { $0[0]?.accessibles ?? [] }
        var names = try tree.ask(inside.flatMap { $0 }) { [$0.name] }.map { $0[0]?.text ?? "" }[...]
        return Dictionary(zip(objects, inside.map { $0.compactMap { _ in names.popFirst() } })) { first, _ in first }
    }

    private func describe(_ object: Accessible, _ facts: [Bus.Value?], isClickable: Bool, texts: [String]?) -> Found? {
        guard let number = facts[0]?.number, let extents = facts[1]?.extents else { return nil }
        // The name of a field may echo what is typed into it.
        let isField = Accessible.Role.controls[number] == "entry" || number == 61
        let name = isField ? "" : texts?.joined(separator: " ") ?? facts[2]?.text ?? ""
        let isBox =
            isClickable && number != Accessible.Role.canvas && texts?.count ?? 0 <= WidgetReader.mostTexts
            && extents.area < WidgetReader.largestBox * window.screen.x * window.screen.y
        let isDialog = number == 16 || (Accessible.Role.dialogs.contains(number) && facts[3]?.has(.modal) == true)
        let passive = name.isEmpty ? nil : Accessible.Role.texts[number]
        guard let role = Accessible.Role.controls[number] ?? (isDialog ? "dialog" : isBox ? "button" : passive) else {
            return nil
        }
        var widget = Widget(role: role, label: String(name.prefix(1000)), id: nil, area: window.area(of: extents))
        if widget.isControl && facts[3]?.has(.sensitive) == false { widget.disabled = true }
        return Found(object: object, extents: extents, widget: widget)
    }

    /// Qt cannot search its own tree.
    private func walk() throws(Bus.Silence) -> [Accessible] {
        var all: [Accessible] = []
        var level = [window.root]
        while !level.isEmpty && all.count < WidgetReader.walkLimit {
            let children = try tree.ask(level) { [$0.children] }.flatMap { $0[0]?.accessibles ?? [] }.prefix(
                WidgetReader.walkLimit)
            level = zip(children, try tree.ask(Array(children)) { [$0.states] }).filter { $1[0]?.has(.showing) == true }
                .map(\.0)
            all += level
        }
        return all
    }
}

extension AccessibilityTree {
    /// What is in every window. It is nil while no app has anything to show, as between two pages.
    func widgets(withTexts: Bool, withIDs: Bool) throws(Bus.Silence) -> [Widget]? {
        try readWhole { () throws(Bus.Silence) in try list(withTexts: withTexts, withIDs: withIDs) }
    }

    private func list(withTexts: Bool, withIDs: Bool) throws(Bus.Silence) -> [Widget]? {
        let windows = try windows()
        guard !windows.contains(where: \.isZoomed) else { return nil }
        var widgets: [Widget] = []
        for window in windows {
            let reader = WidgetReader(tree: self, window: window)
            let own = try reader.read(reader.candidates(withTexts: withTexts), withIDs: withIDs).map(\.widget)
            if window.isWeb && own.isEmpty {
                let page = try ask([window.root.states, window.root.children])
                if page[0]?.has(.busy) != false || page[1]?.accessibles.isEmpty != false { return nil }
            }
            widgets += own
            if window.isModal {
                widgets.append(Widget(role: "dialog", label: "", id: nil, area: window.area(of: window.extents)))
            }
        }
        return windows.contains(where: \.isWeb) || !widgets.isEmpty ? widgets : nil
    }
}
