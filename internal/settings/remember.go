package settings

import (
	"slices"
	"sync"
)

// mostRemembered is how many bytes of text one parser remembers before it starts afresh. A function may run for hours.
const mostRemembered = 1 << 20

// remembered makes a parser read each distinct text once. A default reaches thousands of groups, and each resolves it many times.
// The parser must depend on the text alone, and its callers share the result.
func remembered[T, Verdict any](parse func(string) (T, Verdict)) func(string) (T, Verdict) {
	type result struct {
		value   T
		verdict Verdict
	}
	var lock sync.Mutex
	results, size := map[string]result{}, 0
	return func(text string) (T, Verdict) {
		lock.Lock()
		defer lock.Unlock()
		r, known := results[text]
		if known {
			return r.value, r.verdict
		}
		if size > mostRemembered {
			results, size = map[string]result{}, 0
		}
		r.value, r.verdict = parse(text)
		results[text], size = r, size+len(text)
		return r.value, r.verdict
	}
}

// rememberedList is remembered for a list. Each caller gets a copy, which it may sort or add to.
func rememberedList[T, Verdict any](parse func(string) ([]T, Verdict)) func(string) ([]T, Verdict) {
	parse = remembered(parse)
	return func(text string) ([]T, Verdict) {
		list, verdict := parse(text)
		return slices.Clone(list), verdict
	}
}
