import GuardModel

extension Event {
    package enum Kind: String, CaseIterable, Codable, Sendable {
        case accepted, rejected, finished, state, device, wake, scene, reload, stuck, idle, forwarded, dragged

        /// The manual lists this, in Markdown.
        package var fields: String {
            switch self {
            case .accepted:
                "`button`, `action`, `device`, `count`, `gap_ms` (since the action's previous gesture), `repeat`, `interrupted` (the daemon fired a `release` without seeing the key come up, as after a crash), `state`, `delivered` (whether the desktop got the press), `config` (the configuration's hash)"
            case .rejected:
                "`button`, `action`, `device`, [`reason`](troubleshooting.md#reasons), `gap_ms` (for `chatter`, how long the input was up), `since_accepted_ms`, `remaining_ms`, `blocker` (the other button of the group that blocked it), `count` (if `gather` had collected several gestures), `state`, `delivered`, `config`"
            case .finished:
                "`button`, `action`, `of` (the acceptance's `seq`), `instance` (the acceptance's, if that was in an earlier run), `outcome` (`cancelled`, `timeout`, `abandoned`, `interrupted`, `failed` or `ok`), `exit` (128 plus the number for a signal), `duration_ms`, and for a command that has failed `error` (the last line of its errors) and `remedy`"
            case .state:
                "`button`, `ready`, `reason`, `armed`. Sent when `ready` or `armed` flips, and when a button that is not ready becomes or stops being `disabled`. Any other change of `reason` sends none"
            case .device: "`device`, `present`"
            case .wake: "`device`"
            case .scene: "`scene`"
            case .reload: "`ok`"
            case .stuck:
                "`device`, `button` (if one maps the input), `down`: `true` when it [becomes stuck](internals/input.md#stuck), and `false` when it is free"
            case .idle: "`scene`, the one in which an [`idle` rule](guards.md#scenes) fired"
            case .forwarded:
                "`button`, `device`. A rejected touch turned into a drag, so the daemon passed it to the desktop after all"
            case .dragged: "`button`, `device`. The button's last touch has moved too far to be a tap"
            }
        }
    }

    package var kind: Kind {
        switch body {
        case .verdict(let verdict): verdict.block == nil ? .accepted : .rejected
        case .finished: .finished
        case .state: .state
        case .device: .device
        case .wake: .wake
        case .scene: .scene
        case .reload: .reload
        case .stuck: .stuck
        case .idle: .idle
        case .forwarded: .forwarded
        case .dragged: .dragged
        }
    }

    var button: String? {
        switch body {
        case .verdict(let verdict): verdict.button
        case .finished(let work): work.button
        case .state(let button, _, _), .forwarded(let button, _), .dragged(let button, _): button
        case .stuck(_, let button, _): button
        case .device, .wake, .scene, .reload, .idle: nil
        }
    }
}
