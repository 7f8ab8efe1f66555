import Dispatch
import GuardModel

/// Runs a closure on a queue after a while, unless it is released first.
package final class Alarm {
    private let source: any DispatchSourceTimer

    package init(after delay: Interval, repeats: Bool = false, on queue: DispatchQueue, _ ring: @escaping () -> Void) {
        source = DispatchSource.makeTimerSource(queue: queue)
        let seconds = Double(delay.microseconds) / 1e6
        source.schedule(deadline: .now() + seconds, repeating: repeats ? seconds : .infinity)
        source.setEventHandler(handler: ring)
        source.activate()
    }

    deinit { source.cancel() }
}

extension DispatchQueue {
    /// Waits for what is on the queue now, but not for ever.
    package func finishWork(within limit: DispatchTimeInterval) {
        let done = DispatchSemaphore(value: 0)
        async { done.signal() }
        _ = done.wait(timeout: .now() + limit)
    }
}
