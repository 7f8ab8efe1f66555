import Formats
import Host
import Support

/// The configuration that the daemon starts with: that of the files, or else the last good one of their path, or
/// else the safest reading of what an earlier release accepted.
struct FirstConfiguration {
    let loaded: LoadedConfiguration
    /// Reloads read this.
    let source: ConfigSource
    let lastGood: LastGoodConfiguration?
    /// What is wrong with the files.
    let failure: Failure?
    private(set) var isSafestReading: Bool = false

    init(_ wanted: ConfigSource, stateFolder: String) throws(Failure) {
        var source = wanted
        lastGood = LastGoodConfiguration(of: source, in: stateFolder)
        let result = Result { () throws(Failure) in try source.loadAndStay() }
        switch result {
        case .success(let new):
            loaded = new
            failure = nil
        case .failure(let error):
            let kept = lastGood?.load()
            guard let old = kept ?? (try? source.load(takesSafestReading: true)) else { throw error }
            isSafestReading = kept == nil
            source.stay()
            loaded = old
            failure = error
        }
        self.source = source
    }
}
