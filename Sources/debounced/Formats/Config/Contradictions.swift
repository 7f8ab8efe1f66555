import GuardModel
import Support

/// Finds the settings of one button that are each valid, and cannot hold together.
struct Contradictions {
    let button: ButtonSettings
    let fields: Fields
    let actions: [DecodedAction]
    let knowsControls: Bool

    func report() {
        checkReleases()
        checkTapWindows()
        checkInputs()
        checkMaxPress()
        checkPlaces()
        checkPanelRules()
        checkControls()
        let mayBeReplaced =
            !button.controls.isEmpty || (knowsControls && button.inputs.contains { $0.source == .anywhere })
        if !fields.has("scenes") && !mayBeReplaced {
            fields.refuse(["entry_wait"], "cannot apply: without scenes or controls the button is always there")
        }
    }

    private func checkControls() {
        for action in actions {
            if let place = action.origins["until_gone"], action.settings.untilGone != nil {
                if button.controls.isEmpty && !button.inputs.isEmpty {
                    fields.problems.error(place, "until_gone cannot apply: it needs a control to wait for")
                }
                if action.settings.ack != nil {
                    fields.problems.error(
                        place, "until_gone cannot stand beside ack; either the screen or a client ends the work")
                }
            } else if let place = action.origins["or_shown"],
                action.origins["until_gone"] == nil && !action.fields.has("until_gone")
            {
                fields.problems.error(place, "or_shown cannot apply: it needs until_gone")
            }
        }
    }

    private func checkPanelRules() {
        let sources = button.inputs.map(\.source)
        if button.led?.when == .armed && !button.actions.contains(where: { $0.confirm != nil }) {
            fields.refuse(["led"], "cannot be lit when armed: no action has confirm")
        }
        guard !sources.isEmpty else { return }
        if !sources.contains(where: { $0.keys.count > 1 }) {
            fields.refuse(["together"], "cannot apply: it needs a chord")
        }
        if sources.allSatisfy(\.keys.isEmpty) {
            fields.refuse(["exact"], "cannot apply: it needs a named key or a chord")
        }
        let hasNoState = sources.contains { $0.isCode || $0 == .anyKey || $0.keys.contains(where: \.isStep) }
        for action in actions where action.settings.gesture == .change && hasNoState {
            action.fields.refuse(["gesture"], "change cannot apply: it needs a switch or a named key, which stays on")
        }
        guard sources.allSatisfy(\.isCode) else { return }
        let reason = "cannot apply: a code is down and up at one instant"
        if button.chatter > .zero { fields.refuse(["chatter"], reason) }
        if button.minPress > .zero { fields.refuse(["min_press"], reason) }
        if button.maxPress > .zero { fields.refuse(["max_press"], reason) }
        for action in actions {
            action.fields.refuse(["repeat"], reason)
            if action.settings.gesture == .hold { action.fields.refuse(["gesture"], "hold " + reason) }
        }
    }

    private func checkMaxPress() {
        guard button.maxPress > .zero else { return }
        if button.maxPress <= button.minPress {
            fields.refuse(
                ["max_press"], "would end every press before min_press: \(button.minPress.text) lets it count")
        }
        if let hold = button.actions.first(where: { $0.gesture == .hold && $0.holdTime >= button.maxPress }) {
            fields.refuse(["max_press"], "would end every press before its hold at \(hold.holdTime.text) could fire")
        }
    }

    private func checkPlaces() {
        guard !button.inputs.isEmpty else { return }
        let places = button.inputs.map(\.source).filter(\.isPlace)
        if places.isEmpty { fields.refuse(["radius"], "cannot apply: a key has no position") }
        if button.isMovable && places.count(where: \.isRectangle) != 1 {
            fields.refuse(["movable"], "needs exactly one region that is a rectangle")
        }
    }

    private func checkReleases() {
        guard let release = actions.first(where: { $0.settings.gesture == .release }) else { return }
        if !actions.contains(where: { $0.settings.gesture == .press }) {
            release.fields.refuse(["gesture"], "release needs a press action beside it, whose end it follows")
        }
        for action in actions {
            guard let mode = action.settings.whileBusy, mode == .queue || mode == .gather,
                let place = action.origins["while_busy"]
            else { continue }
            fields.problems.error(
                place,
                "while_busy: \(mode) cannot stand beside the release of \(button.name.quoted), which would overtake it")
        }
    }

    private func checkTapWindows() {
        let hasRuns = button.actions.contains { $0.taps > 1 }
        for action in actions where action.within != nil && action.settings.gesture == .tap {
            if !hasRuns && !action.fields.has("taps") {
                action.fields.refuse(["within"], "cannot apply: no action of the button has taps of 2 or more")
            } else if action.within != button.tapWindow {
                action.fields.refuse(["within"], "differs from another action's; a button's taps are counted once")
            }
        }
    }

    private func checkInputs() {
        let sources = button.inputs.map(\.source)
        if button.consumes && sources.contains(where: { !$0.keys.isEmpty && !$0.keys.contains(where: \.canBeWithheld) })
        {
            fields.refuse(["consume"], "cannot apply: switches and axes are always forwarded")
        }
        if !sources.isEmpty && sources.allSatisfy({ $0.keys.contains(where: \.isStep) }) {
            let reason = "cannot apply: a step of a wheel is down and up at one instant"
            if button.minPress > .zero { fields.refuse(["min_press"], reason) }
            if button.maxPress > .zero { fields.refuse(["max_press"], reason) }
            if button.chatter > .zero { fields.refuse(["chatter"], reason) }
            for action in actions {
                action.fields.refuse(["repeat"], reason)
                if action.settings.gesture == .hold { action.fields.refuse(["gesture"], "hold " + reason) }
            }
        }
        guard button.takesAnyKey && !button.reveals else { return }
        for place in actions.filter({ $0.settings.ack != nil }).compactMap({ $0.origins["ack"] }) {
            fields.problems.error(place, "ack needs reveal: true beside key: any, or no client hears of an acceptance")
        }
        for place in actions.filter(\.settings.isDurable).compactMap({ $0.origins["durable"] }) {
            fields.problems.error(place, "durable needs reveal: true beside key: any, since it stores each acceptance")
        }
    }
}
