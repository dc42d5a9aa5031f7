package rules

import (
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/change"
	"github.com/nodetend/nodetend/internal/rules/operation"
	"github.com/nodetend/nodetend/internal/rules/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/rules/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/rules/operation/rolling"
	"github.com/nodetend/nodetend/internal/rules/operation/scalein"
)

// driver has every way of changing a group's nodes.
var driver = operation.Driver{
	change.InPlace: func(nodes group.Inspection) operation.Strategy { return eksmanaged.New(nodes) },
	change.Recycle: func(group.Inspection) operation.Strategy { return &rolling.Recycle{} },
	change.Replace: func(group.Inspection) operation.Strategy { return &bluegreen.Replacement{} },
	change.ScaleIn: func(group.Inspection) operation.Strategy { return &scalein.ScaleIn{} },
}
