import Support

/// What one client has not taken yet. The service queue and the input loop share it; neither ever waits for the client.
final class Backlog: Sendable {
    private struct State {
        var bytes: ArraySlice<UInt8> = []
        /// The status of a large configuration is no sign of a stalled reader.
        var allowance: Int = 0
        var hasHungUp: Bool = false
    }

    private static let limit: Int = 1 << 20

    private let descriptor: Descriptor
    private let state: Locked<State> = Locked(State())

    init(for descriptor: Descriptor) { self.descriptor = descriptor }

    var isEmpty: Bool { state.with { $0.bytes.isEmpty } }
    var isOverLimit: Bool { state.with { $0.bytes.count > Backlog.limit + $0.allowance } }
    /// Nobody is left to write to.
    var hasHungUp: Bool { state.with { $0.hasHungUp } }

    func hangUp() { state.with { $0 = State(hasHungUp: true) } }

    func add(_ line: [UInt8], isReply: Bool = false) {
        state.with { state in
            guard !state.hasHungUp else { return }
            if state.bytes.isEmpty { state.bytes = line[...] } else { state.bytes += line }
            if isReply { state.allowance = max(state.allowance, line.count) }
        }
    }

    /// Writes as much as the socket takes.
    func write() {
        state.with { state in
            while !state.bytes.isEmpty {
                switch descriptor.write(state.bytes) {
                case .bytes(let count): state.bytes = state.bytes.dropFirst(count)
                case .wouldBlock: return
                case .ended: state = State(hasHungUp: true)
                }
            }
            (state.bytes, state.allowance) = ([], 0)
        }
    }
}
