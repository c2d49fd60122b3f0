package markup

import "strings"

// isAmong looks a name up in a list that has a space around each.
func isAmong(list, name string) bool {
	return name != "" && !strings.Contains(name, " ") && strings.Contains(list, " "+name+" ")
}

const voidElements = " area base br col embed hr img input link meta param source track wbr "

// nativeElements are those of HTML, SVG and MathML. Vue takes any other tag for a component.
const nativeElements = " a abbr address animate animateMotion animateTransform annotation annotation-xml area article aside audio b base bdi bdo" +
	" blockquote body br button canvas caption circle cite clipPath code col colgroup color-profile data datalist dd defs del desc" +
	" details dfn dialog discard div dl dt ellipse em embed feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix" +
	" feDiffuseLighting feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur" +
	" feImage feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence fieldset" +
	" figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 hatch hatchpath head header hgroup hr html i iframe" +
	" image img input ins kbd label legend li line linearGradient link maction main maligngroup malignmark map mark marker mask" +
	" math menclose menu merror mesh meshgradient meshpatch meshrow meta metadata meter mfenced mfrac mfraction mglyph mi" +
	" mlabeledtr mlongdiv mmultiscripts mn mo mover mpadded mpath mphantom mprescripts mroot mrow ms mscarries mscarry msgroup" +
	" msline mspace msqrt msrow mstack mstyle msub msubsup msup mtable mtd mtext mtr munder munderover nav none noscript object ol" +
	" optgroup option output p param path pattern picture polygon polyline pre progress q radialGradient rect rp rt ruby s samp" +
	" script section select semantics set small solidcolor source span stop strong style sub summary sup svg switch symbol table" +
	" tbody td template text textPath textarea tfoot th thead time title tr track tspan u ul unknown use var video view wbr "

// These are built into Vue.
const (
	vueElements = " component Component slot transition Transition transition-group TransitionGroup keep-alive KeepAlive" +
		" teleport Teleport suspense Suspense "
	vueDirectives = " bind cloak else else-if for html if memo model on once pre show slot text "
)
