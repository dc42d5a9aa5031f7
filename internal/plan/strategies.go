package plan

import "github.com/nodetend/nodetend/internal/state"

// driver has every way of changing a group's nodes.
var driver = state.Strategies
