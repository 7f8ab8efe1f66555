/// What is known of a frame before it is judged. A driver may write such a frame to the clone first, so that the
/// desktop need not wait for the bookkeeping.
extension Engine {
    /// True only if `receive` would begin by forwarding exactly this frame. It knows motion, and a first key going down.
    package func willForwardUnchanged(_ frame: Frame, from device: Device) -> Bool {
        guard frame.kind == .report, device.tracker == nil, device.clone?.stream.isDrained == true else { return false }
        if let due = nextDeadline, due <= max(frame.time, now) { return false }
        var isAtRest = device.heldKeys.isEmpty && device.presses.isEmpty
        var awaitsKey = false
        for event in frame.events {
            switch event.type {
            case EventType.relative where steppedAxes == 0 && !awaitsKey:
                continue
            case EventType.misc where event.code == MiscCode.scan && !awaitsKey:
                awaitsKey = true
            case EventType.key where event.value == 1 && isAtRest && willForwardPress(of: event.code, on: device):
                (isAtRest, awaitsKey) = (false, false)
            default:
                return false
            }
        }
        return !awaitsKey && !frame.events.isEmpty
    }

    /// Time alone only ever lifts a block, so this holds until the button next needs a review.
    func reviewForesight(of button: Button) {
        button.forwardsAtOnce = false
        guard !button.settings.consumes, button.settings.minPress == .zero, button.gestures.presses.count == 1,
            let action = button.gestures.presses.first, action.settings.settle == .zero, !action.isBusy
        else { return }
        // The timers of single keys are not reviewed.
        guard button.blockingLane != nil || (action.settings.cooldown == .zero && action.settings.quiet == .zero) else {
            return
        }
        button.forwardsAtOnce = block(on: action, in: button.blockingLane) == nil
    }

    /// With no other key down, no chord can take it.
    private func willForwardPress(of code: UInt16, on device: Device) -> Bool {
        guard sleeps.isEmpty, code <= KeyCode.last, !device.router.takesContacts else { return false }
        guard let button = device.router.route(forKey: code)?.button else { return true }
        return button.forwardsAtOnce && !button.needsReview
    }
}
