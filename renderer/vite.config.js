export default {
  build: {
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: false,
    target: 'chrome146',
    // The icons say "use client", which means nothing outside a server framework.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
};
