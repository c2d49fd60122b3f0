package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	pdfTimeout     = time.Minute
	pdfMemoryPages = 1 << 30 >> 16
)

// A pdfEngine is PDFium in a sandbox that has no file system, and that stop ends.
type pdfEngine struct {
	pool pdfium.Pool
	stop context.CancelFunc
}

func startPDF(cacheFolder string) (*pdfEngine, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemoryPages)
	if cacheFolder != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheFolder); err == nil { // without one it is only slower
			config = config.WithCompilationCache(cache)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxIdle: 1, MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		stop()
		return nil, fmt.Errorf("the PDF engine could not start: %w", err)
	}
	return &pdfEngine{pool, stop}, nil
}

// Close ends the PDF engine, if it was started.
func (r *Reader) Close() {
	if r.pdf != nil {
		r.pdf.stop()
		_ = r.pdf.pool.Close() // it holds only memory
		r.pdf = nil
	}
}

func (r *Reader) pdfText(ctx context.Context, data []byte) (text string, err error) {
	if r.pdf == nil {
		if r.pdf, err = startPDF(r.CacheFolder); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	inTime := context.AfterFunc(ctx, r.pdf.stop)
	if text, err = r.pdf.read(ctx, data); !inTime() {
		r.Close()
		return "", fmt.Errorf("it could not be read within %s", pdfTimeout)
	}
	return text, err
}

func (e *pdfEngine) read(ctx context.Context, data []byte) (string, error) {
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = instance.Close() }() // and with it the document
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return "", errors.New("it is encrypted, damaged or no PDF")
	}
	pages, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", err
	}
	if pages.PageCount > maxPages {
		return "", LimitError{fmt.Errorf("it has more than %d pages", maxPages)}
	}
	// PDFium marks a hyphen that broke a word at the end of a line.
	tidy := strings.NewReplacer("\r\n", "\n", "\x02", "", "\uFFFE", "", "\x00", "")
	var text strings.Builder
	for i := 0; i < pages.PageCount && text.Len() <= maxText; i++ {
		page, err := instance.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return "", fmt.Errorf("page %d: %w", i+1, err)
		}
		text.WriteString(tidy.Replace(page.Text) + "\n\n")
	}
	return text.String(), nil
}
