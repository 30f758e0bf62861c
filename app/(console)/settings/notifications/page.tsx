import { NotificationSettings } from "@/components/notifications/notification-settings";

export const metadata = { title: "Notifications" };

export default function Page() {
  return <NotificationSettings />;
}
