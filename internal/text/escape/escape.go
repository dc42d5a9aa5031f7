// Package escape makes other people's text safe to print on a terminal.
package escape

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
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

// JSON returns a document with the same meaning that a terminal never obeys.
// Encoders escape only the first 32 control characters; this escapes the rest.
func JSON(document string) string {
	var out strings.Builder
	for _, r := range document {
		if r < ' ' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
