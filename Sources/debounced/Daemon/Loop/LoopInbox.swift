import CEvdev
import Dispatch
import Support

/// The only way from other queues to the input loop.
final class LoopInbox: Sendable {
    typealias Task = @Sendable (InputLoop) -> Void

    /// It is readable while tasks wait.
    let doorbell: Descriptor
    private let serviceQueue: DispatchQueue
    private let tasks: Locked<[Task]> = Locked([])

    init(serviceQueue: DispatchQueue) throws(Failure) {
        self.serviceQueue = serviceQueue
        doorbell = try Descriptor(to: "create an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) }
    }

    func send(_ task: @escaping Task) {
        tasks.with { $0.append(task) }
        eventfd_write(doorbell.raw, 1)
    }

    func sendAndWait(_ task: @escaping Task) {
        let done = DispatchSemaphore(value: 0)
        send {
            task($0)
            done.signal()
        }
        done.wait()
    }

    /// The service queue calls this, and goes on with the answer after every effect that came before it.
    func ask<Answer: Sendable>(
        _ question: @escaping @Sendable (InputLoop) -> Answer, then goOn: @escaping (Answer) -> Void
    ) {
        let goOn = Confined(goOn, to: serviceQueue)
        send { loop in
            let answer = question(loop)
            loop.afterEffects { goOn.value(answer) }
        }
    }

    func takeTasks() -> [Task] {
        var count: eventfd_t = 0
        eventfd_read(doorbell.raw, &count)
        return tasks.with { tasks in
            defer { tasks = [] }
            return tasks
        }
    }
}
