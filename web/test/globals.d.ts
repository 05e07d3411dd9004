/** In the page that `pageWithModule` opens. */
declare var pegplan: typeof import("../src/pegplan.js");
