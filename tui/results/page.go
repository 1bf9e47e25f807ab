package results

import (
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/screen"
)

// Page is a screen of blocks, under these crumbs.
func Page(first, second string, blocks []report.Block) screen.Screen {
	return &detail{crumbs: []string{first, second}, link: &report.Link{Blocks: func() []report.Block { return blocks }}}
}
