//go:build linux

package main

import (
	"io/fs"
	"testing"
)

func TestACopyAllowsJustWhatTheImagesFileDoes(t *testing.T) {
	me := user{uid: 7, groups: []int{70}}
	for name, c := range map[string]struct {
		user       user
		of         owner
		isReadOnly bool
		mode, want fs.FileMode
	}{
		"my own":             {user: me, of: owner{uid: 7}, mode: 0o640, want: 0o640},
		"root's":             {user: me, mode: 0o644, want: 0o444},
		"root's secret":      {user: me, mode: 0o600, want: 0},
		"root's script":      {user: me, mode: 0o744, want: 0o444},
		"my group's":         {user: me, of: owner{gid: 70}, mode: 0o664, want: 0o664},
		"a read-only folder": {user: me, isReadOnly: true, mode: fs.ModeDir | 0o755, want: 0o755},
		"no mode binds me":   {user: user{overrides: true}, of: owner{uid: 9}, mode: 0o600, want: 0o600},
	} {
		if got := c.user.asOwn(c.mode, c.of, c.isReadOnly); got != c.want {
			t.Errorf("%s: got %o, want %o", name, got, c.want)
		}
	}
}
