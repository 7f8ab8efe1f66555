import Formats
import GuardModel
import Host
import Support

extension Arguments {
    /// The buttons as the daemon of that state folder last loaded them, or else as the files have them.
    func buttonsBehindHistory(in folder: String) -> [String: ButtonSettings] {
        let kept = has("config") ? nil : LastGoodConfiguration.newest(in: folder)
        let loaded = kept ?? (has("config") || !has("state-dir") ? try? config.load() : nil)
        return Dictionary((loaded?.configuration.buttons ?? []).map { ($0.name, $0) }) { first, _ in first }
    }
}
