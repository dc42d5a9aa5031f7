// Package phrase words the numbers, times, names and messages that go into sentences.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Count gives "1 node" or "3 nodes".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clock gives a time as notices show it.
func Clock(t time.Time) string { return t.UTC().Format("Mon 2006-01-02 15:04 UTC") }

// Span gives a duration as settings spell it, to its two largest units: 3d, 1h30m, 45s.
func Span(d time.Duration) string {
	units := []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}
	for i, unit := range units[:3] {
		if d < unit {
			continue
		}
		text := fmt.Sprintf("%d%c", d/unit, "dhms"[i])
		if rest := d % unit / units[i+1]; rest > 0 {
			text += fmt.Sprintf("%d%c", rest, "dhms"[i+1])
		}
		return text
	}
	return fmt.Sprintf("%ds", d/time.Second)
}

// Quote shows a user's text as text: in quotes, escaped, and cut if it is long.
func Quote(text string) string {
	const longest = 120
	if runes := []rune(text); len(runes) > longest {
		return strconv.Quote(string(runes[:longest])) + "..."
	}
	return strconv.Quote(text)
}

// List joins names for a sentence, counting those past the first ten.
func List(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Clause fits a message from AWS into a sentence: on one line, with no full stop.
func Clause(message string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(message), " "), ".")
}

// Clauses fits several messages into a sentence.
func Clauses(messages []string) string {
	clauses := make([]string, len(messages))
	for i, message := range messages {
		clauses[i] = Clause(message)
	}
	return strings.Join(clauses, "; ")
}

// Sentences joins those of its arguments that are not empty.
func Sentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" }), " ")
}

// Capital makes a clause fit to begin a sentence.
func Capital(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + clause[size:]
}

// Sentence turns a reason, which may be a clause, into a sentence.
func Sentence(reason string) string {
	if reason == "" {
		return ""
	}
	return strings.TrimSuffix(Opening(reason), ".") + "."
}

// Opening is Capital for words that may begin with a name or a release, which keeps its spelling.
func Opening(words string) string {
	word, _, _ := strings.Cut(words, " ")
	if strings.ContainsAny(word, "-./0123456789") {
		return words
	}
	return Capital(words)
}
