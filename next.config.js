// Not TypeScript, or the server would load Next's compiler to read it.
/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm test` runs the type checker; a second run would only slow the first start.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  experimental: { optimizePackageImports: ["radix-ui"] },
  redirects: async () => [{ source: "/settings", destination: "/settings/account", permanent: false }],
  // The content security policy needs a nonce for each page, so proxy.ts sets it.
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
        { key: "Referrer-Policy", value: "same-origin" },
        { key: "Permissions-Policy", value: "camera=(), microphone=(), geolocation=(), payment=()" },
      ],
    },
  ],
};

export default config;
