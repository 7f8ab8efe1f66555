package enum Refusal: Error, Equatable, Sendable {
    case unknownButton(String)
    case unknownGroup(String)
    case unknownScene(String)
    case unknownAction(String, button: String)
    case triggerNotAllowed(button: String)
    case tooManyLocks
    case nothingWakes(device: String?)
}

extension Engine {
    package func setEnabled(_ isEnabled: Bool, _ scope: Scope) throws(Refusal) {
        let chosen = try buttons(in: scope)
        for button in chosen {
            button.enabledByRequest = isEnabled
            saved.enabled[button.settings.name] = isEnabled
            review(button)
        }
        save()
        guard !isEnabled else { return }
        for button in chosen {
            dropWaitingGestures(of: button)
            cancelWork(of: button, runningToo: false)
        }
    }

    package func reset(_ scope: Scope) throws(Refusal) {
        let chosen = try buttons(in: scope)
        let before = saved
        for button in chosen {
            dropWaitingGestures(of: button)
            cancelWork(of: button, runningToo: true)
            button.restartLanes()
            button.lock.end = nil
            for action in button.actions {
                (action.uses, action.recent) = (0, RecentAcceptances())
                (action.siblingCooldownEnd, action.entryCooldownEnd) = (nil, nil)
            }
            saved.uses[button.settings.name] = nil
            review(button)
        }
        chosen.first.map(reviewWithSiblings)
        locks.remove { $0.end != nil && isWithin($0.scope, scope) }
        if saved != before { save() }
    }

    /// Without a duration the lock lasts until `clientLeft`.
    package func lock(_ scope: Scope, for duration: Interval?, client: ClientID) throws(Refusal) {
        let chosen = try buttons(in: scope)
        let lock = Locks.Lock(scope: scope, client: client, end: duration.map { now + $0 })
        guard locks.add(lock, at: now) else { throw .tooManyLocks }
        for button in chosen {
            button.lock.add(lock)
            review(button)
        }
    }

    package func hasLockLastingAsLong(as client: ClientID) -> Bool {
        locks.all.contains { $0.client == client && $0.end == nil }
    }

    /// Lifts every lock from those buttons, whoever set it.
    package func unlock(_ scope: Scope) throws(Refusal) {
        for button in try buttons(in: scope) {
            button.lock = ButtonLock()
            review(button)
        }
        locks.remove { isWithin($0.scope, scope) }
    }

    /// Nil while the gesture waits in `settle` or `gather`.
    package func trigger(_ name: String, action actionName: String?, force: Bool, isPrivileged: Bool)
        throws(Refusal) -> Event?
    {
        guard let button = buttonsByName[name] else { throw .unknownButton(name) }
        guard isPrivileged || button.settings.allowsTrigger else { throw .triggerNotAllowed(button: name) }
        guard let action = button.actions.first(where: { actionName == nil || $0.settings.name == actionName }) else {
            throw .unknownAction(actionName ?? "", button: name)
        }
        return submit(
            Gesture(id: newID(), lane: button.lanes.shared, press: nil, device: nil), to: action, force: force)
    }

    /// Replaces the client's earlier subscription. Nil for `names` means every button.
    package func subscribe(_ client: ClientID, to names: Set<String>?, acknowledges: Bool) throws(Refusal) {
        if let unknown = names?.filter({ buttonsByName[$0] == nil }).min() { throw .unknownButton(unknown) }
        guard acknowledges || listeners[client] != nil else { return }
        listeners[client] = acknowledges ? .some(names) : .none
        buttons.forEach(review)
    }

    /// Its unacknowledged work goes on: a crash must not free a payment button.
    package func clientLeft(_ client: ClientID) {
        let hadLocks = locks.clientLeft(client)
        guard listeners.removeValue(forKey: client) != nil || hadLocks else { return }
        for button in buttons {
            button.lock.holders.remove(client)
            review(button)
        }
    }

    private func buttons(in scope: Scope) throws(Refusal) -> [Button] {
        switch scope {
        case .button(let name):
            guard let button = buttonsByName[name] else { throw .unknownButton(name) }
            return [button]
        case .group(let name):
            guard let group = groups[name] else { throw .unknownGroup(name) }
            return group.members
        case .all:
            return buttons
        }
    }

    private func isWithin(_ inner: Scope, _ outer: Scope) -> Bool {
        if case .button(let name) = inner, let button = buttonsByName[name] { return button.isWithin(outer) }
        return inner == outer || outer == .all
    }
}
