package plain

import "testing"

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		`prod/web "größe" 日本 \d`: `prod/web "größe" 日本 \d`,
		"\x1b[2Jgone":            `\x1b[2Jgone`,
		"one\r\ntwo\tthree":      `one\r\ntwo\tthree`,
		"\u009b31m":              `\u009b31m`,
		"abc\u202edef\u2028":     `abc\u202edef\u2028`,
		"caf\xe9 \ufffd":         `caf\xe9 ` + "\ufffd",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}
