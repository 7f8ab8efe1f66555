import GuardInput
import GuardModel

/// One frame of a grabbed device, as `learn` and `tune` get it from the daemon.
package struct FrameMessage: Codable, Sendable {
    private static let kinds: [Frame.Kind] = [.report, .kernelMade, .resync]

    private var event: String = "frame"
    package let path: String
    private let time: Interval
    private let kind: Int
    /// Each is a type, a code and a value.
    private let events: [SIMD3<Int32>]

    package init(_ frame: Frame, from path: String) {
        self.path = path
        time = frame.time - .zero
        kind = FrameMessage.kinds.firstIndex(of: frame.kind) ?? 0
        events = frame.events.map { [Int32($0.type), Int32($0.code), $0.value] }
    }

    package var frame: Frame {
        Frame(
            time: .zero + time, kind: FrameMessage.kinds.indices.contains(kind) ? FrameMessage.kinds[kind] : .report,
            events: events.map { InputEvent(UInt16(clamping: $0.x), UInt16(clamping: $0.y), $0.z) })
    }
}
