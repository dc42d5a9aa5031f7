package phrase

import (
	"strings"
	"testing"
	"time"
)

func TestWords(t *testing.T) {
	for _, test := range [][2]string{
		{Span(0), "0s"},
		{Span(90 * time.Minute), "1h30m"},
		{Span(72*time.Hour + time.Minute), "3d"},
		{Quote("5\n\x1b[2J"), `"5\n\x1b[2J"`},
		{Quote(strings.Repeat("é", 121)), `"` + strings.Repeat("é", 120) + `"...`},
		{Clause(" Rate\n exceeded.\n"), "Rate exceeded"},
		{List(strings.Split("abcdefghijkl", "")), "a, b, c, d, e, f, g, h, i, j and 2 more"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s; want %s", test[0], test[1])
		}
	}
}
