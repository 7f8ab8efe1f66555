/// Anything that `key:` can name.
package enum Key: Hashable, Comparable, Sendable {
    case key(UInt16)
}
