/// Anything that `key:` can name.
package enum Key: Hashable, Sendable {
    case key(UInt16)
}
