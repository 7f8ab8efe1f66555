/// The way of a gesture: `settle`, then the guards in the order in which they give their reasons.
extension Engine {
    /// Nil while the gesture waits.
    @discardableResult
    func submit(_ arriving: Gesture, to action: Action, force: Bool = false) -> Event? {
        var gesture = arriving
        gesture.gap = action.noteGesture(at: now)
        if force {
            return conclude(gesture, of: action, block: action.isEnabled ? roomBlock(on: action) : Block(.disabled))
        }
        // No input reaches a button that is out of the scene, but software can.
        if gesture.press == nil && !action.button.isInScene {
            return reject(gesture, of: action, block: Block(.hidden))
        }
        guard action.settings.settle > .zero else { return judge(gesture, by: action) }
        if let earlier = stopSettling(action, in: gesture.lane) { supersede(earlier, by: &gesture, of: action) }
        let lane = gesture.lane
        let deadline = deadlines.set(at: now + action.settings.settle) { engine in
            if let settled = engine.stopSettling(action, in: lane) { engine.judge(settled, by: action) }
        }
        lane.paces[action.index].settling = (gesture, deadline)
        action.button.lanes.keep(lane, for: gesture.press)
        return nil
    }

    @discardableResult
    func judge(_ arriving: Gesture, by action: Action) -> Event? {
        var gesture = arriving
        if action.settings.whileBusy == .gather && action.isBusy && standingBlock(on: action) == nil {
            if let earlier = action.gathering { supersede(earlier, by: &gesture, of: action) }
            action.gathering = gesture
            return nil
        }
        return conclude(gesture, of: action, block: block(on: action, in: gesture.lane, gesture: gesture.id))
    }

    /// The first guard that blocks the action now. Without a lane, no one key or spot is meant.
    func block(on action: Action, in lane: Lane?, gesture: Gesture.ID? = nil) -> Block? {
        if action.isRelease { return standingBlock(on: action) ?? roomBlock(on: action) }
        if let block = standingBlock(on: action) ?? busyBlock(on: action) { return block }
        if let block = action.button.group?.block(on: action, gesture: gesture, at: now) { return block }
        if let remaining = now.remaining(until: action.entryCooldownEnd) {
            return Block(.cooldown, remaining: remaining)
        }
        return lane?.paces[action.index].block(at: now) ?? action.limitBlock(at: now)
    }

    /// Whether nothing blocks the action but the pause that follows a press, its own or a sibling's.
    func isAvailable(_ action: Action) -> Bool {
        guard !action.isRelease, standingBlock(on: action) ?? busyBlock(on: action) ?? action.limitBlock(at: now) == nil
        else { return false }
        return action.button.group?.block(on: action, gesture: nil, at: now).map { $0.remaining != nil } ?? true
    }

    func allowsRepeat(of action: Action) -> Bool {
        let wouldGather = action.settings.whileBusy == .gather && action.isBusy
        return action.isEnabled && !wouldGather
            && action.button.lock.block(at: now) ?? busyBlock(on: action) ?? action.limitBlock(at: now) == nil
    }

    /// Rejects as cancelled what waits in `settle` or `gather`. A run of taps is no gesture yet, and just goes.
    func dropWaitingGestures(of button: Button, where isDropped: (Gesture) -> Bool = { _ in true }) {
        let lanes = button.lanes.all
        for lane in lanes where lane.tapRun.map({ isDropped($0.gesture) }) == true { dropTapRun(in: lane) }
        for action in button.actions {
            if let gathered = action.gathering, isDropped(gathered) {
                action.gathering = nil
                reject(gathered, of: action, block: Block(.cancelled))
            }
            for lane in lanes {
                guard let settling = lane.paces[action.index].settling?.gesture, isDropped(settling) else { continue }
                _ = stopSettling(action, in: lane)
                reject(settling, of: action, block: Block(.cancelled))
            }
        }
    }

    private func conclude(_ gesture: Gesture, of action: Action, block: Block?) -> Event? {
        gesture.lane.paces[action.index].restart(
            quietUntil: now + action.settings.quiet, cooldownUntil: block == nil ? now + action.settings.cooldown : nil)
        if let block { return reject(gesture, of: action, block: block) }
        action.siblingCooldownEnd = now + action.settings.cooldown
        action.entryCooldownEnd = nil
        action.button.lanes.keep(gesture.lane, for: gesture.press)
        return accept(gesture, of: action)
    }

    /// The guards that waiting for the work to end would not lift.
    private func standingBlock(on action: Action) -> Block? {
        if !action.isEnabled { return Block(.disabled) }
        if let block = action.button.lock.block(at: now) { return block }
        if action.hasUsedOnce { return Block(.once) }
        if action.settings.ack != nil && !hasListener(action.button) { return Block(.noListener) }
        return nil
    }

    private func busyBlock(on action: Action) -> Block? {
        action.hasRoomForWork ? roomBlock(on: action) : Block(.busy)
    }

    private func roomBlock(on action: Action) -> Block? {
        let isFull = action.work.count >= Limits.workPerAction || (action.hasCommand && jobs.count >= Limits.commands)
        return isCongested || isFull ? Block(.busy) : nil
    }

    private func hasListener(_ button: Button) -> Bool {
        mode != .live || listeners.values.contains { $0?.contains(button.settings.name) ?? true }
    }

    private func stopSettling(_ action: Action, in lane: Lane) -> Gesture? {
        guard let settling = lane.paces[action.index].settling else { return nil }
        lane.paces[action.index].settling = nil
        deadlines.cancel(settling.deadline)
        return settling.gesture
    }

    private func supersede(_ earlier: Gesture, by later: inout Gesture, of action: Action) {
        later.count += earlier.count
        reject(earlier, of: action, block: Block(.superseded))
    }
}
