package serve

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// visit describes a call that changed the world, and returns "" for any other.
func visit(x wire.Exchange) string {
	_, operation, _ := strings.Cut(x.Call.Action, ":")
	if x.Err != nil {
		return ""
	}
	for _, read := range []string{"Describe", "Get", "List", "Query", "Scan", "get ", "list "} {
		if strings.HasPrefix(operation, read) {
			return ""
		}
	}
	var parameter struct{ Name, Value string }
	if input, err := json.Marshal(x.Call.Input); err == nil {
		_ = json.Unmarshal(input, &parameter) // an input of another shape names no parameter
	}
	switch operation {
	case "PutParameter":
		return fmt.Sprintf("put %s = %s", parameter.Name, parameter.Value)
	case "DeleteParameter":
		return "delete " + parameter.Name
	default:
		return "call " + x.Call.Action
	}
}
