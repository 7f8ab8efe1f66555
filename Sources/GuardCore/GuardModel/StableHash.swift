extension String {
    /// This is FNV-1a, because Swift's own hashes differ from run to run.
    public var stableHash: UInt64 { utf8.reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 } }
}
