package attr

// The attributes of HTML and ARIA that are read.
var (
	Alt            = kept("alt")
	AriaExpanded   = kept("aria-expanded")
	AriaHasPopup   = kept("aria-haspopup")
	AriaLabel      = kept("aria-label")
	AriaModal      = kept("aria-modal")
	Content        = kept("content")
	Datetime       = kept("datetime")
	ElementName    = kept("name")
	Hidden         = kept("hidden")
	Href           = kept("href")
	HTTPEquiv      = kept("http-equiv")
	ID             = kept("id")
	InputValue     = kept("value")
	Lang           = kept("lang")
	OnClick        = kept("onclick")
	Rel            = kept("rel")
	Role           = kept("role")
	ShadowRootMode = kept("shadowrootmode")
	Src            = kept("src")
	Title          = kept("title")
	Type           = kept("type")
	XMLLang        = kept("xml:lang")
)

// The attributes of microdata.
var (
	ItemID    = kept("itemid")
	ItemProp  = kept("itemprop")
	ItemRef   = kept("itemref")
	ItemScope = kept("itemscope")
	ItemType  = kept("itemtype")
)

// The attributes of RDFa.
var (
	About    = kept("about")
	Prefix   = kept("prefix")
	Property = kept("property")
	Resource = kept("resource")
	TypeOf   = kept("typeof")
	Vocab    = kept("vocab")
)

// ToolName declares a form as a WebMCP tool.
var ToolName = kept("toolname")
