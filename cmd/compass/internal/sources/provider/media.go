package provider

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // each of these lets image.DecodeConfig read a format
	_ "image/jpeg"
	_ "image/png"
	"slices"

	_ "golang.org/x/image/webp"
)

// Media is an image or a recording.
type Media struct {
	Type      string // its MIME type
	Extension string
	Data      []byte
}

// maxImage is under the strictest limit, Anthropic's 5 MB in base64.
const maxImage = 3_700_000

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".gif": "image/gif",
	".mp3": "audio/mp3", ".wav": "audio/wav", ".m4a": "audio/mp4", ".ogg": "audio/ogg", ".flac": "audio/flac",
	".mp4": "video/mp4", ".mov": "video/quicktime", ".webm": "video/webm",
}

// Accept returns a file as the backend takes it, or says why it doesn't.
func (p *Provider) Accept(extension string, data []byte) (Media, error) {
	limit := p.maxRecording
	if slices.Contains(p.images, extension) {
		limit = maxImage
	} else if !slices.Contains(p.recordings, extension) {
		return Media{}, fmt.Errorf("%s takes no %s file", p.Backend, extension)
	}
	if len(data) > limit {
		return Media{}, fmt.Errorf("it is larger than %d bytes", limit)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && p.maxSide > 0 && max(size.Width, size.Height) > p.maxSide {
		return Media{}, fmt.Errorf("it is %d by %d pixels, and %s takes at most %d a side", size.Width, size.Height, p.Backend, p.maxSide)
	}
	return Media{mediaTypes[extension], extension, data}, nil
}
