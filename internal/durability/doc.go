// Package durability tests, through the public API, what docs/storage.md promises: crashes, damage, full disks,
// concurrent readers and writers, growth and runaway statements. It has no code of its own.
//
// The tests run a few seeded rounds. Set CGDB_ROUNDS=1000 for a long run.
package durability
