import Dispatch
import Glibc

/// A value that queues share. It uses a pthread mutex because the thread sanitizer understands those.
package final class Locked<Value>: @unchecked Sendable {
    private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
    private var value: Value

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    package func with<Result>(_ body: (inout Value) -> Result) -> Result {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return body(&value)
    }
}

/// A value that any queue may carry, and only one may touch. Each access checks that.
package final class Confined<Value>: @unchecked Sendable {
    private let queue: DispatchQueue
    private var stored: Value

    package init(_ value: Value, to queue: DispatchQueue) {
        stored = value
        self.queue = queue
    }

    package var value: Value {
        get {
            dispatchPrecondition(condition: .onQueue(queue))
            return stored
        }
        set {
            dispatchPrecondition(condition: .onQueue(queue))
            stored = newValue
        }
    }

    package func async(_ work: @escaping @Sendable (Value) -> Void) { queue.async { work(self.value) } }
}

/// These are for code that is on the queue already, and so may capture what only that queue touches.
extension DispatchQueue {
    package func later(_ work: @escaping () -> Void) { Confined(work, to: self).async { $0() } }

    /// Any queue may call the result, which has `work` run on this one.
    package func callback<Value: Sendable>(_ work: @escaping (Value) -> Void) -> @Sendable (Value) -> Void {
        let work = Confined(work, to: self)
        return { value in work.async { $0(value) } }
    }
}
