import type { MetadataRoute } from "next";

export default function manifest(): MetadataRoute.Manifest {
  return {
    id: "/",
    name: "Gatehouse",
    short_name: "Gatehouse",
    description: "Policies, approvals and audit for AI agents.",
    start_url: "/",
    display: "standalone",
    background_color: "#f8f8f9",
    theme_color: "#f8f8f9",
    icons: [
      { src: "/icons/192.png", sizes: "192x192", type: "image/png" },
      { src: "/icons/512.png", sizes: "512x512", type: "image/png" },
      { src: "/icons/maskable.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    shortcuts: [{ name: "Inbox", url: "/inbox" }],
  };
}
