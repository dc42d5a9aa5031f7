package eks

import (
	"net/http"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

func invalidParameter(format string, args ...any) error {
	return wire.Errorf("InvalidParameterException", format, args...)
}

func invalidRequest(format string, args ...any) error {
	return wire.Errorf("InvalidRequestException", format, args...)
}

func inUse(format string, args ...any) error {
	return wire.Errorf("ResourceInUseException", format, args...).WithStatus(http.StatusConflict)
}

func notFound(format string, args ...any) error {
	return wire.Errorf("ResourceNotFoundException", format, args...).WithStatus(http.StatusNotFound)
}

func noNodegroup(name string) error { return notFound("No node group found for name: %s.", name) }
