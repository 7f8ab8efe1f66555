import Formats
import GuardInput
import GuardModel
import Support

/// The stanza that adds what was learnt to a configuration.
struct Proposal {
    private(set) var lines: [String] = []
    private(set) var buttons: [String] = []
    private(set) var notes: [String] = []
    /// What the user must change in another file before the stanza can work.
    private(set) var obstacle: String?
    let hasCommand: Bool
    let user: String?
    private let loaded: LoadedConfiguration

    /// A configuration with no `devices` reads every device, and its first entry would end that. With
    /// `keepsEveryDevice` it goes on reading them.
    init(
        _ learnt: LearnDialogue.Learnt, on device: DeviceDescription, among others: [DeviceDescription], name: String?,
        command: String?, user: String?, for loaded: LoadedConfiguration, keepsEveryDevice: Bool
    ) {
        self.loaded = loaded
        hasCommand = command != nil
        self.user = user
        var entryName: String?
        if loaded.configuration.devices != nil {
            entryName = reuseEntry(of: device, for: learnt) ?? addEntry(for: device, among: others, learnt)
        } else if !keepsEveryDevice {
            entryName = addEntry(for: device, among: others, learnt)
            notes.append("The configuration has no devices section. With this one, no other device will be read.")
        } else if learnt.correction != nil {
            entryName = addEntry(for: device, among: others, learnt)
            lines.append("  others: {}  # every other device is still read")
            notes.append("The configuration had no devices section. Events now call every other device \"others\".")
        } else {
            notes.append("The configuration has no devices section, so this works from any device.")
        }
        lines.append("buttons:")
        let taken = loaded.configuration.buttons.map(\.name)
        for (suffix, settings) in learnt.buttons {
            let button = name.map { $0 + suffix } ?? Proposal.unused(learnt.name + suffix, among: taken)
            buttons.append(button)
            lines.append("  \(Stanza.word(button)):")
            if let entryName { lines.append("    device: \(Stanza.word(entryName))") }
            lines += settings.map { "    " + $0 }
            if let command { lines.append("    run: \(Stanza.quote(command))") }
            if command != nil, let user { lines.append("    user: \(Stanza.word(user))") }
        }
        if hasCommand, let hint = learnt.commandHint { notes.append(hint) }
    }

    /// The name of the entry that matches the device already, if it will do.
    private mutating func reuseEntry(of device: DeviceDescription, for learnt: LearnDialogue.Learnt) -> String? {
        guard let entry = loaded.configuration.entry(matching: device) else { return nil }
        let name = Stanza.quote(entry.name)
        let described = "the entry \(name)" + (loaded.devicePlaces[entry.name].map { " at \($0)" } ?? "")
        // That entry may take real keyboards too, so a scanner gets its own.
        if entry.access == .ignore || (learnt.isScanner && entry.scanner == nil) {
            lines.append("# The entry \(name) matches this device too. Put this one before it.")
            let fault = entry.access == .ignore ? "ignores this device" : "takes this scanner for a keyboard"
            obstacle = "\(described) \(fault). Put the new entry above before that one"
            return nil
        }
        let file = loaded.devicePlaces[entry.name].map { " in " + Stanza.quote($0.file) } ?? ""
        let isDropIn = loaded.devicePlaces[entry.name]?.file != loaded.source
        lines.append(
            "# The entry \(name)\(file) matches this device already."
                + (isDropIn ? " It is repeated, so that either file can go." : ""))
        if isDropIn, let text = loaded.deviceTexts[entry.name] {
            lines += ["devices:", "  \(Stanza.word(entry.name)): \(text)"]
        }
        if let correction = learnt.correction {
            lines.append("# Set \(correction) there.")
            if !learnt.isCorrectionOptional { obstacle = "\(described) lacks \(correction). Set it there" }
        }
        return entry.name
    }

    private mutating func addEntry(
        for device: DeviceDescription, among others: [DeviceDescription], _ learnt: LearnDialogue.Learnt
    ) -> String {
        let taken = loaded.configuration.devices?.map(\.name) ?? []
        let name = Proposal.unused(learnt.isScanner ? "scanner" : device.kindName, among: taken)
        var settings = Stanza.conditions(singlingOut: device, among: others)
        if let correction = learnt.correction { settings.append(correction) }
        lines += ["devices:", "  " + Stanza.entry(name, settings)]
        return name
    }

    private static func unused(_ name: String, among taken: [String]) -> String {
        (1...).lazy.map { $0 == 1 ? name : "\(name)-\($0)" }.first { !taken.contains($0) } ?? name
    }
}
