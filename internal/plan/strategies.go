package plan

import (
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/bluegreen"
	"github.com/nodetend/nodetend/internal/plan/operation/eksmanaged"
	"github.com/nodetend/nodetend/internal/plan/operation/rolling"
	"github.com/nodetend/nodetend/internal/plan/operation/scalein"
)

// driver has every way of changing a group's nodes.
var driver = operation.Driver{
	change.InPlace: func(nodes group.Inspection) operation.Strategy { return eksmanaged.New(nodes) },
	change.Recycle: func(group.Inspection) operation.Strategy { return &rolling.Recycle{} },
	change.Replace: func(group.Inspection) operation.Strategy { return &bluegreen.Replacement{} },
	change.Switch:  func(group.Inspection) operation.Strategy { return &bluegreen.Replacement{} },
	change.ScaleIn: func(group.Inspection) operation.Strategy { return &scalein.ScaleIn{} },
}
