package bolt

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/server/internal/packstream"
)

const (
	user = "cgdb"

	// What a client may use before it has logged on.
	logonTime   = 10 * time.Second
	logonBytes  = 8 << 10
	logonMemory = 128 << 10

	firstMinorWithLogon = 1 // before that, HELLO carries the password
)

// greet takes a client through the handshake, HELLO and LOGON, and reports whether it has logged on.
func (c *connection) greet() bool {
	leave := c.server.lobby.enter(c.wire.socket.RemoteAddr(), c.hangUp)
	defer leave()
	c.logonTimer = time.AfterFunc(logonTime, c.hangUp)
	minor, agreed := c.wire.handshake()
	if !agreed {
		return false
	}
	hello := c.expect(tagHello)
	if hello == nil {
		return false
	}
	c.notices = noticeFilter{}.with(hello)
	welcome := dictionary{
		"server": agent, "connection_id": fmt.Sprint("bolt-", c.server.connections.Add(1)),
		"hints": dictionary{"telemetry.enabled": true}, // see connection.telemetry
	}
	if minor < firstMinorWithLogon {
		return c.reply(welcome, c.logOn(hello))
	}
	c.reply(welcome, nil)
	token := c.expect(tagLogon)
	return token != nil && c.reply(nil, c.logOn(token))
}

// expect returns the one field of the next request. It returns nil if that is not a request with this tag.
func (c *connection) expect(wanted byte) dictionary {
	if c.wire.flush() != nil {
		return nil
	}
	message, err := c.wire.receive(logonBytes)
	if err != nil && !errors.Is(err, errTooLong) {
		return nil
	}
	tag, fields, _ := packstream.DecodeMessage(message, memory.New(logonMemory).Start(0)) // there are no fields if it fails
	extra := field[dictionary](fields, 0)
	if tag != wanted || extra == nil {
		c.reply(nil, violation("a connection must start with HELLO and LOGON, of at most %d bytes each", logonBytes))
		return nil
	}
	return extra
}

func (c *connection) logOn(token dictionary) error {
	if c.session != nil {
		return violation("LOGON must follow LOGOFF")
	}
	principal, _ := token["principal"].(string)
	password, _ := token["credentials"].(string)
	writes, reads := matches(password, c.server.Password), matches(password, c.server.ReadPassword)
	isRight := token["scheme"] == "basic" && principal == user && (writes || reads)
	if !c.server.throttle.admits(c.life, hostOf(c.wire.socket.RemoteAddr()), isRight) {
		// The user's name is left out, since people type passwords there.
		c.server.Logger.Warn("refused a wrong Bolt user or password", "client", c.wire.socket.RemoteAddr().String())
		return refusal(codeUnauthorized, "the user or the password is wrong; the user is %s", user).fatally()
	}
	if !c.hasPlace {
		if err := c.server.TakePlace(); err != nil {
			c.server.Logger.Warn("refused a Bolt client", "error", err)
			return refusal(codeBusy, "%v", err).fatally()
		}
		c.hasPlace = true
	}
	c.logonTimer.Stop()
	options := c.server.Options
	if !writes {
		options = append(slices.Clip(options), cgdb.ReadOnly())
	}
	c.session, c.readOnly = c.server.DB.Session(options...), !writes
	return nil
}

// matches compares hashes, so that the time tells nothing of the password, not even its length.
func matches(given, password string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(password))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && password != ""
}

// logOff keeps the connection's place, for as long as a LOGON may take.
func (c *connection) logOff() error {
	if c.tx != nil {
		return violation("LOGOFF cannot come inside a transaction")
	}
	c.session.Close()
	c.session = nil
	c.logonTimer.Reset(logonTime)
	return nil
}
