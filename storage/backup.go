package storage

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash"
	"hash/crc32"
	"io"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// A backup is its magic, then fields: the format version, a key and a value for each record, and an empty key.
// A field is a length, the bytes, and a checksum of all the lengths and bytes so far.
const backupMagic = "cgdb backup\n"

func newBackupSum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// Backup writes the latest commit to w. Writes go on meanwhile.
func (s *Store) Backup(ctx context.Context, w io.Writer) error {
	tx, err := s.Read()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	out, sum := bufio.NewWriter(w), newBackupSum()
	summed := io.MultiWriter(out, sum)
	writeField := func(field []byte) error {
		// The buffer keeps its first error, so the last write reports for all.
		_ = binary.Write(summed, binary.LittleEndian, uint32(len(field)))
		_, _ = summed.Write(field)
		return binary.Write(out, binary.LittleEndian, sum.Sum32())
	}
	_, _ = out.WriteString(backupMagic)
	_ = writeField([]byte{disk.FormatVersion})
	err = tx.source(ctx)(func(record disk.Record) error { return cmp.Or(writeField(record.Key), writeField(record.Value)) })
	if err != nil {
		return err
	}
	return cmp.Or(writeField(nil), out.Flush())
}

// Restore makes a database from a backup in dir, which must not exist. It appears whole or not at all.
func Restore(ctx context.Context, r io.Reader, dir string) error {
	dir, err := disk.Locate(dir)
	if err != nil {
		return err
	}
	in := backupReader{bufio.NewReader(r), newBackupSum()}
	magic := make([]byte, len(backupMagic))
	if _, err := io.ReadFull(in.from, magic); err != nil || string(magic) != backupMagic {
		return diag.New(diag.Format, "", "the file is not a cgdb backup")
	}
	version, err := in.field()
	if err != nil || len(version) == 0 {
		return cmp.Or(err, damagedBackup("names no format version"))
	}
	if err := disk.CheckVersion("the backup", int(version[0])); err != nil {
		return err
	}
	return disk.Create(dir, func(emit func(disk.Record) error) error {
		for {
			key, err := in.field()
			if err != nil || len(key) == 0 {
				return err
			}
			stored, err := in.field()
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if err := emit(disk.Record{Key: key, Value: stored}); err != nil {
				return err
			}
		}
	})
}

type backupReader struct {
	from io.Reader
	sum  hash.Hash32
}

func (b backupReader) field() ([]byte, error) {
	summed := io.TeeReader(b.from, b.sum)
	var length, stored uint32
	var field bytes.Buffer // grows with what is really there, whatever the length claims
	err := binary.Read(summed, binary.LittleEndian, &length)
	if err == nil {
		_, err = io.CopyN(&field, summed, int64(length))
	}
	if err == nil {
		err = binary.Read(b.from, binary.LittleEndian, &stored)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, damagedBackup("ends too soon")
	case err == nil && stored != b.sum.Sum32():
		return nil, damagedBackup("fails its checksum")
	}
	return field.Bytes(), err
}

func damagedBackup(how string) error {
	return diag.New(diag.Damaged, "", "the backup is damaged: it %s", how)
}
