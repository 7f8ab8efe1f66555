import GuardModel
import Support

package struct StatusReply: Message, Equatable {
    package let version: String
    package let instance: String
    package let seq: UInt64
    package let scene: String
    package let devices: [DeviceReport]
    /// The entries that may take a device. Nil without a `devices` section.
    package let entries: [String]?
    package let buttons: [ButtonReport]
    package let recent: [DatedEvent]
    /// Only where the request named a button.
    package let origins: OriginsReport?
    /// How that button's latest work ended.
    package var lastFinished: DatedEvent?
    package var storage: StorageReport?
    /// The buttons that a request has disabled, and that the configuration no longer has.
    package var disabledAndAbsent: [String] = []
    /// Nil where the daemon has no files, or could not compare them.
    package var files: FilesReport?
    /// It waits for commands, and will then exit.
    package var isStopping: Bool = false

    package init(
        instance: String, seq: UInt64, scene: String, devices: [DeviceReport], entries: [String]?,
        buttons: [ButtonReport], recent: [DatedEvent], origins: OriginsReport?
    ) {
        (version, self.instance, self.seq, self.scene) = (Support.version, instance, seq, scene)
        (self.devices, self.entries, self.buttons) = (devices, entries, buttons)
        (self.recent, self.origins) = (recent, origins)
    }

    package init(json: JSON) throws(Unreadable) {
        version = try json.required("version")
        instance = try json.required("instance")
        seq = try json.required("seq")
        scene = try json.required("scene")
        devices = json.list("devices")
        entries = json["entries"].map { _ in json.list("entries") }
        buttons = json.list("buttons")
        recent = json.list("recent")
        origins = json.optional("origins")
        lastFinished = json.optional("last_finished")
        storage = json.optional("storage")
        disabledAndAbsent = json.list("disabled_absent")
        (files, isStopping) = (json.optional("files"), json.optional("stopping") ?? false)
    }

    package func writeFields(to object: inout JSONWriter) {
        object.add("instance", instance)
        object.add("version", version)
        object.add("seq", value: seq)
        object.add("scene", scene)
        object.add("devices", objects: devices)
        object.add("entries", value: entries)
        object.add("buttons", objects: buttons)
        object.add("recent", objects: recent)
        if let lastFinished { object.add(object: "last_finished") { lastFinished.writeFields(to: &$0) } }
        if let storage { object.add(object: "storage") { storage.writeFields(to: &$0) } }
        if !disabledAndAbsent.isEmpty { object.add("disabled_absent", value: disabledAndAbsent) }
        if let files { object.add(object: "files") { files.writeFields(to: &$0) } }
        if isStopping { object.add("stopping", true) }
        if let origins { object.add(object: "origins") { origins.writeFields(to: &$0) } }
    }
}

/// A button that got a new name and new inputs at once is a new one, which no request has disabled.
package func absenceWarning(about button: String) -> String {
    "\(button.quoted) was disabled by a request, and is no longer in the configuration. If it was renamed and given other "
        + "inputs too, it is enabled until you disable its new name. Enabling the old name ends this warning."
}

package struct DeviceReport: Message, Equatable {
    package let entry: String
    package let name: String
    package let path: String?
    package let kind: String
    package let access: String
    /// How many of its inputs are stuck.
    package var stuck: Int = 0
    /// How often the kernel has dropped its events.
    package var dropped: UInt64 = 0

    package init(entry: String, name: String, path: String?, kind: String, access: String) {
        (self.entry, self.name, self.path, self.kind, self.access) = (entry, name, path, kind, access)
    }

    package init(json: JSON) throws(Unreadable) {
        try self.init(
            entry: json.required("device"), name: json.required("name"), path: json.optional("path"),
            kind: json.required("kind"), access: json.required("access"))
        (stuck, dropped) = (json.optional("stuck") ?? 0, json.optional("dropped") ?? 0)
    }

    package func writeFields(to object: inout JSONWriter) {
        object.add("device", entry)
        object.add("name", name)
        object.add("path", path)
        object.add("kind", kind)
        object.add("access", access)
        object.add("stuck", value: stuck)
        object.add("dropped", value: dropped)
    }
}

package struct ButtonReport: Message, Equatable {
    package let name: String
    package let isReady: Bool
    /// Nil also where the reason is unknown.
    package let block: Block?
    package let isDown: Bool
    package let isStuck: Bool
    package let isArmed: Bool?
    package let placement: Placement?
    package let group: String?
    package let enabledByRequest: Bool?
    package let accepted: UInt64
    package let rejected: [Reason: UInt64]
    package let actions: [ActionStatus]

    package init(_ status: ButtonStatus) {
        (name, isReady, block, isDown) = (status.name, status.block == nil, status.block, status.isDown)
        (group, enabledByRequest, actions) = (status.group, status.enabledByRequest, status.actions)
        (isStuck, isArmed, placement) = (status.isStuck, status.isArmed, status.placement)
        (accepted, rejected) = (status.counts.accepted, status.counts.rejected)
    }

    package init(json: JSON) throws(Unreadable) {
        name = try json.required("button")
        isReady = try json.required("ready")
        block = try? Block(json: json)
        isDown = try json.required("down")
        isStuck = json.optional("stuck") ?? false
        isArmed = json.optional("armed")
        placement = json["placed"].map { Placement(region: $0) ?? .hidden }
        group = json.optional("group")
        enabledByRequest = json.optional("enabled_by_request")
        accepted = json["counts"]?.optional("accepted") ?? 0
        rejected = json["counts"]?["rejected"]?.byReason() ?? [:]
        actions = json.list("actions")
    }

    package func writeFields(to object: inout JSONWriter) {
        object.add("button", name)
        object.add("ready", isReady)
        block?.writeFields(to: &object)
        object.add("down", isDown)
        if isStuck { object.add("stuck", true) }
        object.add("armed", isArmed)
        object.add("placed", value: placement.map { $0.region ?? .bool(false) })
        object.add("group", group)
        object.add("enabled_by_request", enabledByRequest)
        object.add(object: "counts") { counts in
            counts.add("accepted", value: accepted)
            counts.add("rejected", value: JSON(Dictionary(uniqueKeysWithValues: rejected.map { ($0.rawValue, $1) })))
        }
        object.add("actions", objects: actions)
    }
}

extension ActionStatus: JSONReadable, JSONWritable {
    package init(json: JSON) throws(Unreadable) {
        self.init(
            name: try json.required("action"), block: try? Block(json: json), usesLeft: json.optional("uses_left"),
            work: json.list("work"))
        gesture = json["gesture"]?.string.flatMap(GestureKind.init(rawValue:))
        state = json["state"].map { $0.string == true.switchState }
    }

    package func writeFields(to object: inout JSONWriter) {
        object.add("action", name)
        object.add("gesture", gesture?.rawValue)
        object.add("state", state?.switchState)
        block?.writeFields(to: &object)
        object.add("uses_left", value: usesLeft)
        object.add("work", value: work)
    }
}

extension Block {
    init(json: JSON) throws(Unreadable) {
        self.init(
            try json.required("reason"), remaining: json.optional("remaining_ms"), blocker: json.optional("blocker"))
    }

    fileprivate func writeFields(to object: inout JSONWriter) {
        object.add("reason", reason.rawValue)
        object.add("remaining_ms", remaining)
        object.add("blocker", blocker)
    }
}
