export function Logo({ className = "size-6" }: { className?: string }) {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={className}>
      <rect width="32" height="32" rx="8" className="fill-accent-solid" />
      <path className="fill-white" d="M8 8h4v3h2V8h4v3h2V8h4v16h-5v-5a3 3 0 0 0-6 0v5H8z" />
    </svg>
  );
}
