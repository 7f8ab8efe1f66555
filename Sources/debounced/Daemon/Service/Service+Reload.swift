import Formats
import GuardModel
import Support

extension Service {
    static func report(_ loaded: LoadedConfiguration) {
        for warning in Warnings.about(loaded) { Log.warning(warning.description) }
        Log.info("loaded \(counted(loaded.configuration.buttons.count, "button")) from \(loaded.source)")
    }

    /// Calls `done` on the service queue. A configuration with errors changes nothing.
    func reload(_ done: @escaping @Sendable (Failure?) -> Void) {
        setupQueue.async { [self] in
            let result = Result { () throws(Failure) in try source.loadAndStay() }
            if case .success(let new) = result {
                Service.report(new)
                loop.send { $0.reconfigure(new.configuration) }
                devices?.apply(new.configuration)
            }
            loop.send { loop in
                loop.engine.endMoment()
                loop.engine.publish(.reload(succeeded: (try? result.get()) != nil))
                loop.afterEffects { done(self.finishReload(result)) }
            }
        }
    }

    /// However many signals come during a reload, one more reload answers them all.
    func reloadOnSignal() {
        guard !hasHangUpWaiting else { return }
        hasHangUpWaiting = true
        setupQueue.async { [self] in
            queue.sync { hasHangUpWaiting = false }
            reload { _ in }
        }
    }

    private func finishReload(_ result: Result<LoadedConfiguration, Failure>) -> Failure? {
        switch result {
        case .success(let new):
            loaded = new
            recentEvents.forgetVerdicts { new.buttonOrigins[$0] == nil }
            return nil
        case .failure(let failure):
            for line in failure.message.split(separator: "\n") { Log.warning(String(line)) }
            Log.warning("the reload failed; the configuration stays as it was")
            return failure
        }
    }
}
