// Package plain makes other people's text safe to print on a terminal.
package plain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text returns s as one line that a terminal shows and never obeys. Control
// characters, line breaks, invisible formatting such as bidirectional overrides
// and bytes that are not UTF-8 are spelt out as Go escapes.
func Text(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		}
		s = s[size:]
	}
	return out.String()
}
