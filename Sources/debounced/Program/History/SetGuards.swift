import Formats
import GuardModel
import Host
import Support

extension Arguments {
    /// The buttons as the daemon of that state folder last loaded them, or else as the files have them.
    func buttonsBehindHistory(in folder: String) throws(Failure) -> [String: ButtonSettings] {
        let loaded: LoadedConfiguration? =
            if has("config") { try config.load() } else {
                LastGoodConfiguration.newest(in: folder) ?? (has("state-dir") ? nil : try? config.load())
            }
        return Dictionary((loaded?.configuration.buttons ?? []).map { ($0.name, $0) }) { first, _ in first }
    }
}
