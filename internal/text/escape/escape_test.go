package escape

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

func TestJSON(t *testing.T) {
	got := JSON("[\n\t\"é\u009b\u202e\U000e0041\"]")
	if want := "[\n\t" + `"é\u009b\u202e\udb40\udc41"]`; got != want {
		t.Errorf("JSON() = %q, want %q", got, want)
	}
}
